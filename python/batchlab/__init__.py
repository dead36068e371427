"""Simulate HPC batch scheduling: run built-in policies, write your own, or step through a run."""
from ._advisers import Node, Predictor, Selector, View
from ._branch import Branch, Forecast
from ._environment import Environment
from ._native import Error, lib as _lib
from ._policy import Policy, run
from ._result import Result
from ._simulation import Job, Simulation
from ._workload import Workload

__all__ = ["Branch", "Environment", "Error", "Forecast", "Job", "Node", "Policy", "Predictor",
           "Result", "Selector", "Simulation", "View", "Workload", "run"]
__version__: str = _lib.batchlab_version().decode()
