"""Where and how the networks run. It imports torch only when a network is about to load."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

from modeling_frames.errors import InputError

if TYPE_CHECKING:
    import torch

DTYPES = ("float32", "bfloat16", "float16")
_SHORT_DTYPES = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}


@dataclass(frozen=True)
class Runtime:
    """The settings that every network of a job follows: its model, its parser and its embedder.

    Attributes:
        device: The default is the GPU if there is one.
        dtype: The default, "auto", is each model's own.
        batch_size: The inputs that a model takes at once. Each kind of model has its own default.
        fast: Run the encoders on the CPU in 8 bits. This needs the extra of that name.
    """

    device: "str | int | torch.device | None" = None
    dtype: "str | torch.dtype" = "auto"
    batch_size: int | None = None
    fast: bool = False

    def __post_init__(self) -> None:
        if self.batch_size is not None and self.batch_size < 1:
            raise InputError(f"The batch size must be 1 or more, not {self.batch_size}.")
        if self._dtype_name not in ("auto", "float64", *DTYPES):
            raise InputError(f"The dtype must be one of {', '.join(DTYPES)}, not {self.dtype!r}.")
        if self.fast and not all(map(find_spec, ("onnx", "onnxruntime", "onnxscript"))):
            raise InputError('The fast path needs ONNX Runtime. Install framesem with its extra: pip install ".[fast]"')
        is_on_cpu = self.device in (None, -1) or str(self.device).startswith("cpu")
        if self.fast and not (is_on_cpu and self._dtype_name in ("auto", "float32")):
            raise InputError("The fast path is for a CPU, in its own precision. Give no other device or dtype with it.")

    @property
    def torch_device(self) -> "torch.device":
        """The device to run on. One that this machine lacks is an `InputError`."""
        import torch

        if self.fast or self.device == -1:  # transformers' name for the CPU
            return torch.device("cpu")
        device = torch.accelerator.current_accelerator(check_available=True) if self.device is None else self.device
        try:
            return torch.empty(0, device=device).device
        except (RuntimeError, AssertionError) as error:
            raise InputError(f"Cannot use the device {self.device!r}: {str(error).splitlines()[0]}") from None

    @property
    def torch_dtype(self) -> "torch.dtype | Literal['auto']":
        """The precision, as `from_pretrained` takes it."""
        import torch

        return "auto" if self._dtype_name == "auto" else getattr(torch, self._dtype_name)

    @property
    def _dtype_name(self) -> str:
        name = str(self.dtype or "auto").lower().removeprefix("torch.")
        return _SHORT_DTYPES.get(name, name)
