"""The start of every module that `gpuc --python` writes. It checks arguments and calls the launchers."""

from __future__ import annotations

import ctypes as _ctypes
import dataclasses as _dataclasses
import math as _math
import operator as _operator
import os as _os
import struct as _struct
import sys as _sys
import typing as _typing


class Array(_typing.Protocol):
    """A PyTorch tensor, or a CuPy or NumPy array."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    @property
    def dtype(self) -> object: ...


class KernelError(RuntimeError):
    """A kernel failed a run-time check, or the device could not run it."""


def _load_library() -> _ctypes.CDLL:
    path = _os.path.splitext(_os.path.abspath(__file__))[0] + ".lib.so"
    try:
        library = _ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(f"cannot load the kernels of {__name__}: {error}") from None
    library.gk_last_error.restype = library.gk_backend.restype = _ctypes.c_char_p
    library.gk_sync.argtypes = [_ctypes.c_void_p]
    return library


_library = _load_library()
BACKEND: str = _library.gk_backend().decode()
_IS_EMULATED = BACKEND == "emulator"
_BAD_ARGUMENT = 1

# --- The types of gk.


@_dataclasses.dataclass
class _Scalar:
    name: str
    dtype: str
    code: str  # for the struct module

    def pack(self, value: _typing.Any) -> bytes:
        if self.name == "bf16":
            return _struct.pack("<f", self.round_to_bf16(value))[2:]
        if self.name == "bool" and value not in (False, True):
            raise TypeError(f"it is {value!r}")
        number = value if self.code in "efd?" else _operator.index(value)
        try:
            return _struct.pack("<" + self.code, number)
        except _struct.error as error:
            raise (OverflowError if isinstance(number, int) else TypeError)(error) from None

    @staticmethod
    def round_to_bf16(value: float) -> float:
        if not _math.isfinite(value):
            return value
        exponent = _math.frexp(value)[1]
        unit = 2.0 ** (exponent - 8 if exponent > -125 else -133)
        return _math.copysign(value - _math.remainder(value, unit), value)

    @property
    def size(self) -> int:
        return _struct.calcsize("<" + self.code)

    @property
    def scalars(self) -> list[_Scalar]:
        return [self]

    @property
    def layout(self) -> object:
        return "uint16" if self.name == "bf16" else self.dtype  # NumPy has no bfloat16


@_dataclasses.dataclass
class _Sequence:
    """A vector, or an axis of a struct's array."""

    name: str
    element: _Type
    length: int

    def pack(self, value: _typing.Any) -> bytes:
        if len(value) != self.length:
            raise TypeError(f"it has {len(value)} elements")
        return b"".join([self.element.pack(element) for element in value])

    @property
    def size(self) -> int:
        return self.element.size * self.length

    @property
    def scalars(self) -> list[_Scalar]:
        return self.element.scalars

    @property
    def layout(self) -> object:
        element = self.element.layout
        return (
            (element[0], (self.length, *element[1]))
            if isinstance(element, tuple)
            else (element, (self.length,))
        )


@_dataclasses.dataclass
class _Struct:
    name: str
    python_class: type
    size: int
    fields: list[tuple[str, int, _Type]]  # name, offset and type

    def pack(self, value: _typing.Any) -> bytes:
        if not isinstance(value, self.python_class):
            raise TypeError(f"it is a {type(value).__name__}")
        packed = b""
        for (_, offset, field_type), field in zip(
            self.fields, _dataclasses.fields(_typing.cast(_typing.Any, value))
        ):
            packed = packed.ljust(offset, b"\0") + field_type.pack(getattr(value, field.name))
        return packed.ljust(self.size, b"\0")

    @property
    def scalars(self) -> list[_Scalar]:
        return [scalar for _, _, field_type in self.fields for scalar in field_type.scalars]

    @property
    def layout(self) -> object:
        return {
            "names": [name for name, _, _ in self.fields],
            "offsets": [offset for _, offset, _ in self.fields],
            "formats": [field_type.layout for _, _, field_type in self.fields],
            "itemsize": self.size,
        }


_Type = _typing.Union[_Scalar, _Sequence, _Struct]

_scalars = {
    _row[0]: _Scalar(*_row)
    for _row in [
        ("int", "int64", "q"),
        ("i8", "int8", "b"),
        ("i16", "int16", "h"),
        ("i32", "int32", "i"),
        ("i64", "int64", "q"),
        ("u8", "uint8", "B"),
        ("u16", "uint16", "H"),
        ("u32", "uint32", "I"),
        ("u64", "uint64", "Q"),
        ("f16", "float16", "e"),
        ("bf16", "bfloat16", "H"),
        ("f32", "float32", "f"),
        ("f64", "float64", "d"),
        ("bool", "bool", "?"),
        ("Counter", "uint64", "Q"),
    ]
}
_structs: dict[str, _Struct] = {}

# For each struct, what `numpy.dtype` and `cupy.dtype` take to describe its records.
DTYPES: dict[str, _typing.Any] = {}

# --- Frameworks. Each is imported by the caller, never from here.

_HOST, _ELSEWHERE = -1, -2  # beside the numbers of CUDA devices


class _Framework(_typing.NamedTuple):
    array_class: type
    name: str
    to_contiguous: str
    # An array's address and device, and whether it is contiguous and writable.
    describe: _typing.Callable[[_typing.Any], tuple[int, int, bool, bool]]
    # These three are for the GPU alone.
    current_device: _typing.Any = None
    current_stream: _typing.Any = None
    using_device: _typing.Any = None


def _numpy(numpy: _typing.Any) -> _Framework:
    def describe(array: _typing.Any) -> tuple[int, int, bool, bool]:
        return array.ctypes.data, _HOST, array.flags.c_contiguous, array.flags.writeable

    return _Framework(numpy.ndarray, "a NumPy array", "numpy.ascontiguousarray()", describe)


def _cupy(cupy: _typing.Any) -> _Framework:
    def describe(array: _typing.Any) -> tuple[int, int, bool, bool]:
        memory = array.data
        return memory.ptr, memory.device_id, array.flags.c_contiguous, True

    return _Framework(
        cupy.ndarray,
        "a CuPy array",
        "cupy.ascontiguousarray()",
        describe,
        cupy.cuda.runtime.getDevice,
        lambda _: cupy.cuda.get_current_stream().ptr,
        cupy.cuda.Device,
    )


def _torch(torch: _typing.Any) -> _Framework:
    def describe(tensor: _typing.Any) -> tuple[int, int, bool, bool]:
        device = tensor.get_device() if tensor.is_cuda else _HOST if tensor.is_cpu else _ELSEWHERE
        return tensor.data_ptr(), device, tensor.is_contiguous(), True

    # The public forms of these two cost more than the launch. A build without CUDA has neither.
    return _Framework(
        torch.Tensor,
        "a PyTorch tensor",
        ".contiguous()",
        describe,
        getattr(torch._C, "_cuda_getDevice", None),
        getattr(torch._C, "_cuda_getCurrentRawStream", None),
        torch.cuda.device,
    )


_frameworks: dict[type, _Framework] = {}


def _find_framework(array: object) -> _Framework | None:
    for name, adapt in ("torch", _torch), ("cupy", _cupy), ("numpy", _numpy):
        framework = adapt(_sys.modules[name]) if _sys.modules.get(name) else None
        if framework and isinstance(array, framework.array_class):
            _frameworks[type(array)] = framework
            return framework
    return None


# --- Kernels.


class _Buffer:
    """A kernel's array parameter. A vector or struct may be spread over one more axis of the argument."""

    def __init__(self, name: str, element: _Type, rank: int, is_written: bool) -> None:
        self.name, self.element, self.rank, self.is_written = name, element, rank, is_written
        self.known: dict[object, tuple[int, ...]] = {}  # the answers of `further_axes` so far
        scalar = element.scalars[0]
        self.forms: dict[str, tuple[int, ...]] = {}  # dtype -> the extents of further axes
        if element.scalars.count(scalar) == len(element.scalars):
            self.forms[scalar.dtype] = () if scalar is element else (element.size // scalar.size,)
        if isinstance(element, _Struct):
            self.forms["uint8"] = (element.size,)
        if element.name == "Counter":
            self.forms["int64"] = ()

    def further_axes(self, dtype: _typing.Any) -> tuple[int, ...]:
        if (
            isinstance(self.element, _Struct)
            and getattr(dtype, "names", None)
            and dtype == self.element.layout
        ):
            return ()
        name = str(dtype).removeprefix("torch.")
        if name not in self.forms:
            record = [f"DTYPES[{self.element.name!r}]"] if isinstance(self.element, _Struct) else []
            raise TypeError(f"has the dtype {name}, but should have {' or '.join([*self.forms, *record])}")
        return self.forms[name]

    def extents(self, array: Array) -> tuple[int, ...]:
        if array.dtype not in self.known:
            self.known[array.dtype] = self.further_axes(array.dtype)
        further, shape = self.known[array.dtype], tuple(array.shape)
        if self.rank == 0 and shape == (1, *further):
            return ()
        if len(shape) != self.rank + len(further):
            raise ValueError(f"has the shape {list(shape)}, but should have rank {self.rank + len(further)}")
        if shape[self.rank :] != further:
            needs = f"each {self.element.name} needs a last axis of {further[0]}"
            raise ValueError(f"has the shape {list(shape)}, but {needs}")
        return shape[: self.rank]


class _Kernel:
    """Packs a call's stream, addresses, extents and scalars into bytes, which C unpacks for the launcher."""

    def __init__(
        self, name: str, entry: str, buffers: list[_Buffer], scalars: list[tuple[str, _Type]]
    ) -> None:
        self.name, self.buffers, self.scalars = name, buffers, scalars
        try:
            self.entry = _library[entry]
        except AttributeError:
            raise ImportError(f"{_library._name} and {__file__} are not from the same run of gpuc") from None
        words = "<Q" + "Q" * len(buffers) + "".join(["q" * buffer.rank for buffer in buffers])
        codes = [
            kind.code if isinstance(kind, _Scalar) and kind.name not in ("bf16", "bool") else ""
            for _, kind in scalars
        ]
        self.are_scalars_plain = "" not in codes
        self.pack_words = _struct.Struct(words).pack
        self.pack_all = _struct.Struct(words + "".join(codes)).pack

    def pack_scalar(self, name: str, kind: _Type, value: object) -> bytes:
        try:
            return kind.pack(value)
        except TypeError as error:
            raise TypeError(f"{self.name}: `{name}` should be of type {kind.name}: {error}") from None
        except OverflowError:
            raise OverflowError(
                f"{self.name}: `{name}` is {value!r}, which does not fit {kind.name}"
            ) from None

    def pack(self, words: list[int], values: list[object]) -> bytes:
        if self.are_scalars_plain:
            try:
                return self.pack_all(*words, *values)
            except (_struct.error, OverflowError, TypeError):
                pass  # the long way names the argument
        scalars = [self.pack_scalar(name, kind, value) for (name, kind), value in zip(self.scalars, values)]
        return self.pack_words(*words) + b"".join(scalars)

    def misplaced(self, array: _typing.Any, device: int, first_device: int) -> ValueError:
        place = f"is on {getattr(array, 'device', 'cpu')}"
        if _IS_EMULATED:
            return ValueError(f"{place}, but this module is built for the emulator, which needs host memory")
        if device < 0:
            return ValueError(f"{place}, but this module is built for the GPU")
        return ValueError(f"{place}, but `{self.buffers[0].name}` is on CUDA device {first_device}")

    def launch(self, arrays: list[Array], values: list[object]) -> None:
        framework = (_frameworks.get(type(arrays[0])) or _find_framework(arrays[0])) if arrays else None
        words, place = [0], _HOST
        extents: list[int] = []
        for array, buffer in zip(arrays, self.buffers):
            try:
                if framework is None or not isinstance(array, framework.array_class):
                    wanted = (
                        f"{framework.name}, like `{self.buffers[0].name}`"
                        if framework
                        else "an array or tensor"
                    )
                    raise TypeError(f"is a {type(array).__name__}, but should be {wanted}")
                address, device, is_contiguous, is_writable = framework.describe(array)
                if place == _HOST and device >= 0 and not _IS_EMULATED:
                    place = device
                elif device != place or (device < 0 and not _IS_EMULATED):
                    raise self.misplaced(array, device, place)
                shape = array.shape
                if buffer.known.get(array.dtype) != () or len(shape) != buffer.rank:
                    shape = buffer.extents(array)
                if not is_contiguous:
                    raise ValueError(f"is not contiguous; {framework.to_contiguous} makes a copy that is")
                if not is_writable and buffer.is_written:
                    raise ValueError("is read-only, but the kernel writes it")
            except (TypeError, ValueError) as error:
                raise type(error)(f"{self.name}: `{buffer.name}` {error}") from None
            words.append(address)
            extents += shape
        if framework and place >= 0:
            if place != framework.current_device():
                with framework.using_device(place):
                    return self.launch(arrays, values)
            words[0] = framework.current_stream(place)
        status = self.entry(self.pack(words + extents, values))
        if status == 0 and _IS_EMULATED:
            status = _library.gk_sync(None)
        if status != 0:
            message = _library.gk_last_error().decode(errors="replace")
            raise (ValueError if status == _BAD_ARGUMENT else KernelError)(message)
        return None
