"""On PYTHONPATH, this adds the probe operations to every Squiggle process, the relay included."""

import probes

from squiggle.ops.catalogue import operations

operations().update({operation.name: operation for operation in probes.OPERATIONS})
