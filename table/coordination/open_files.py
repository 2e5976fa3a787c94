"""Tables that overlap share one limit on open files, and each connection counts as a file."""

import errno
import os
import sys

from pitboss.table.failures import AgentError


def ran_out_of_files(error: BaseException) -> bool:
    """Also where a library has wrapped the system's error in its own."""
    chain = [error]
    for link in chain:  # which grows as it is read
        if isinstance(link, OSError) and link.errno == errno.EMFILE:
            return True
        members = link.exceptions if isinstance(link, BaseExceptionGroup) else ()
        chain += [
            it for it in (link.__cause__, link.__context__, *members) if it and it not in chain
        ]
    return False


def with_the_limit_named(fault: AgentError, tables_alive: int) -> AgentError:
    """A bot that plays alone has used up the files by itself, and so the fault stays its own."""
    if tables_alive == 1:
        return fault
    limit, advice = "limit on open files", "Lower --concurrency"
    if sys.platform != "win32":
        most = os.sysconf("SC_OPEN_MAX")
        limit = f"limit of {most:,} open files"
        advice += f", or raise the limit, as with: ulimit -n {max(4 * most, 4096)}"
    headline = f"This machine's {limit} was reached, with {tables_alive} tables alive. {advice}"
    seen = f"It showed here, which may be no fault of the bot's: {fault.reason}\n{fault.details}"
    return AgentError(f"{headline}\n{seen}".rstrip(), fault.seat, fault.messages, "other")
