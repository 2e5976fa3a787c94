"""The table: cards, rules, messages and the coordinator. It knows no particular agent."""
