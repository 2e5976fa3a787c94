"""Many tables: the job, and the places where its shares are played."""
