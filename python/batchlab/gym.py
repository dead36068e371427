"""batchlab.Environment as a gymnasium.Env. Importing this registers `batchlab/Scheduling-v0`."""
from __future__ import annotations

import importlib
from typing import Any, Callable, SupportsIndex

from ._environment import Environment, Info, Observation

try:
    # By name, so that types are checked alike whether or not these are installed.
    gymnasium: Any = importlib.import_module("gymnasium")
    numpy: Any = importlib.import_module("numpy")
except ModuleNotFoundError as cause:
    raise ModuleNotFoundError(f"batchlab.gym needs {cause.name}; run `pip install gymnasium`, or "
                              "use batchlab.Environment", name=cause.name) from None


def _as_arrays(observation: Observation, info: Info) -> tuple[Any, Info]:
    return (numpy.array(observation, dtype=numpy.float32),
            {**info, "action_mask": numpy.array(info["action_mask"], dtype=numpy.int8)})


class SchedulingEnv(gymnasium.Env):  # type: ignore[misc]
    """Takes the keywords of batchlab.Environment. `make` may be a subclass of that.

    The mask in `info` is of int8, for Discrete.sample(); action_masks() is of bool.
    """

    metadata: dict[str, Any] = {"render_modes": []}

    def __init__(self, log: Any = None, *, make: Callable[..., Environment] = Environment,
                 render_mode: None = None, **options: Any) -> None:
        self.environment = make(log, **options)
        shape = (self.environment.visible, len(self.environment.features))
        self.observation_space = gymnasium.spaces.Box(0.0, 1.0, shape, numpy.float32)
        self.action_space = gymnasium.spaces.Discrete(self.environment.visible)

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        return _as_arrays(*self.environment.reset(seed=seed, options=options))

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, Info]:
        rows, reward, terminated, truncated, lists = self.environment.step(action)
        observation, info = _as_arrays(rows, lists)
        return observation, reward, terminated, truncated, info

    def action_masks(self) -> Any:
        return numpy.array(self.environment.action_masks())

    def close(self) -> None:
        self.environment.close()


gymnasium.register("batchlab/Scheduling-v0", entry_point=f"{__name__}:SchedulingEnv")
