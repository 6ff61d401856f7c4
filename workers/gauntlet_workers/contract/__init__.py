"""What passes between a submitter and whoever judges: jobs one way, results the other."""

from gauntlet_workers.contract.jobs import *  # noqa: F403
from gauntlet_workers.contract.tasks import *  # noqa: F403
from gauntlet_workers.contract.terms import *  # noqa: F403
from gauntlet_workers.contract.workspaces import *  # noqa: F403
