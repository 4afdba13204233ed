"""Calls the module of kernels.gk with the arrays of FRAMEWORK: numpy (the default), torch or cupy."""

import builtins
import importlib
import inspect
import math
import os
import shutil
import subprocess
import symtable
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import kernels_gk as gk
import numpy as np

FRAMEWORK = os.environ.get("FRAMEWORK", "numpy")
framework = importlib.import_module(FRAMEWORK)
ON_GPU = gk.BACKEND == "gpu"


def array(values, dtype=None):
    values = np.array(values, dtype)
    if FRAMEWORK == "torch":
        return framework.from_numpy(values).to("cuda" if ON_GPU else "cpu")
    return framework.asarray(values)


def zeros(shape, dtype="float32"):
    return array(np.zeros(shape, dtype))


def run_python(code, folder=None):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


class Results(unittest.TestCase):
    def test_scalars_and_keywords(self):
        y = array([10, 20], "float32")
        gk.saxpy(2, array([1, 2], "float32"), y)
        gk.saxpy(y=y, a=np.float32(0.5), x=array([2, 4], "float32"))
        self.assertEqual(y.tolist(), [13, 26])

    def test_extents_are_inferred(self):
        out = zeros((3, 2), "int32")
        gk.transpose(array([[1, 2, 3], [4, 5, 6]], "int32"), out)
        self.assertEqual(out.tolist(), [[1, 4], [2, 5], [3, 6]])
        out = zeros((2, 1, gk.TILE), "int64")
        gk.differences(array([0, 3, 10], "int64"), 1, out)
        self.assertEqual(out[:, 0, 0].tolist(), [3, 7])

    def test_slices_and_empty_arrays(self):
        both = array([1, 2, 3, 4, 5], "float32")
        gk.saxpy(10, both[1:3], both[3:])
        gk.saxpy(1, zeros(0), zeros(0))
        gk.idle()
        self.assertEqual(both.tolist(), [1, 2, 3, 24, 35])

    def test_integers_at_their_ends(self):
        values = [-128, 2**64 - 1, -32768, 255, -(2**31), 65535, -(2**63), 2**32 - 1, 2**63 - 1]
        out = zeros(9, "uint64")
        gk.integers(*values, out)
        self.assertEqual(out.tolist(), [value % 2**64 for value in values])
        for i, name in enumerate("abcdefghi"):
            beyond = [*values[:i], values[i] + (1 if values[i] > 0 else -1), *values[i + 1 :]]
            self.assertRaisesRegex(OverflowError, f"`{name}` is .* does not fit", gk.integers, *beyond, out)

    def test_floats_round_to_nearest_even(self):
        out = zeros(5, "float64")
        gk.floats(0.1, True, 0.1, 0.1, 0.1, out)
        self.assertEqual(out.tolist(), [0.0999755859375, 1, 0.1, 0.10009765625, float(np.float32(0.1))])
        cases = [(257, 256), (259, 260), (257 + 2**-40, 258), (-math.inf, -math.inf), (3 * 2**-134, 2**-132)]
        for value, rounded in cases:
            gk.floats(0, np.False_, 0, value, 0, out)
            self.assertEqual(out.tolist(), [0, 0, 0, rounded, 0])

    def test_each_dtype(self):
        for name in [name for name in dir(gk) if name.startswith("widen_")]:
            dtype, out = name.removeprefix("widen_"), zeros(2, "float64")
            if dtype == "bfloat16" and FRAMEWORK != "torch":
                continue
            x = array([0, 1], "float32").bfloat16() if dtype == "bfloat16" else array([0, 1], dtype)
            getattr(gk, name)(x, out)
            self.assertEqual(out.tolist(), [0, 1], dtype)

    def test_counters_and_cells(self):
        for shape, dtype in ((), "uint64"), (1, "int64"):
            out, kept, total = zeros(4), zeros(shape, dtype), zeros(shape)
            gk.keep(array([1, -1, 2, 0], "float32"), out, kept, total)
            self.assertEqual((sorted(out.tolist()), kept.item(), total.item()), ([0, 0, 1, 2], 2, 3))

    def test_vectors(self):
        x = array([[1, 2, 3, 4]], "float32")
        gk.shift(0, (10, 20, 30, 40), x)
        self.assertEqual(x.tolist(), [[11, 22, 33, 44]])

    def test_structs(self):
        points = array([[1, 2], [3, 4]], "float32")
        gk.move(gk.Point(10, y=20), points)
        self.assertEqual(points.tolist(), [[11, 22], [13, 24]])
        record = np.dtype(gk.DTYPES["Body"])
        raw = zeros((2, record.itemsize), "uint8")
        gk.fill(0, gk.Body(7, [1, 2, 3, 4], [[1, 2, 3], [4, 5, -6]], from_=gk.Point(8, 9)), raw)
        last = np.array(raw.tolist(), "uint8").view(record)[1, 0]
        self.assertEqual(
            (last["tag"], last["at"][3], last["corners"][1, 2], last["from"]["y"]), (7, 4, -6, 9)
        )

    @unittest.skipUnless(FRAMEWORK == "numpy", "needs structured arrays")
    def test_records(self):
        points = np.array([(1, 2)], gk.DTYPES["Point"])
        gk.move(gk.Point(1, 1), points)
        self.assertEqual(points.tolist(), [(2, 3)])
        swapped = np.zeros(1, [("y", "f4"), ("x", "f4")])
        self.assertRaisesRegex(TypeError, r"DTYPES\['Point'\]", gk.move, gk.Point(1, 1), swapped)

    def test_constants(self):
        self.assertEqual(
            (gk.LOW, gk.ALL, gk.THIRD, gk.FAR, gk.IS_ON), (-3, 2**64 - 1, 1 / 3, -math.inf, True)
        )

    def test_reserved_words(self):
        out = zeros(1, "int32")
        gk.lambda_(class_=5, class__=2, None_=out)
        self.assertEqual(out.tolist(), [3])

    def test_signature(self):
        self.assertEqual(str(inspect.signature(gk.saxpy)), "(a: 'float', x: 'Array', y: 'Array') -> 'None'")
        self.assertRegex(gk.differences.__doc__, r"offsets: \[n \+ 1\]i64\s+k: int\s+out: mut \[n, k, 4\]int")

    def test_threads(self):
        def add_often(y):
            x = array(np.ones(len(y)), "float32")
            for _ in range(50):
                gk.saxpy(1, x, y)

        sums = [zeros(length) for length in range(1, 5)]
        threads = [threading.Thread(target=add_often, args=[y]) for y in sums]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual([y.tolist() for y in sums], [[50] * len(y) for y in sums])


class Refusals(unittest.TestCase):
    def refuses(self, kind, text, function, *arguments):
        with self.assertRaises(kind) as caught:
            function(*arguments)
        self.assertIn(text, str(caught.exception))

    def test_type(self):
        self.refuses(TypeError, "saxpy: `x` is a list", gk.saxpy, 1, [1.0], zeros(1))
        self.refuses(TypeError, "`y` is a NoneType", gk.saxpy, 1, zeros(1), None)
        self.refuses(TypeError, "`a` should be of type f32", gk.saxpy, "1", zeros(1), zeros(1))
        self.refuses(TypeError, "`class_` should be of type i32", gk.lambda_, 1.5, 0, zeros(1, "int32"))
        self.refuses(TypeError, "`on` should be of type bool", gk.floats, 0, 2, 0, 0, 0, zeros(5, "float64"))
        self.refuses(TypeError, "f32x4: it has 3 elements", gk.shift, 0, (1, 2, 3), zeros((1, 4)))
        self.refuses(TypeError, "Point: it is a tuple", gk.move, (1, 2), zeros((1, 2)))

    def test_dtype(self):
        text = "`y` has the dtype float64, but should have float32"
        self.refuses(TypeError, text, gk.saxpy, 1, zeros(1), zeros(1, "float64"))

    def test_rank(self):
        self.refuses(
            ValueError,
            "`x` has the shape [2, 1], but should have rank 1",
            gk.saxpy,
            1,
            zeros((2, 1)),
            zeros(2),
        )
        self.refuses(ValueError, "needs a last axis of 4", gk.shift, 0, (0, 0, 0, 0), zeros((4, 3)))
        self.refuses(ValueError, "should have rank 2", gk.shift, 0, (0, 0, 0, 0), zeros(4))

    def test_extents(self):
        self.refuses(
            ValueError, "`y` has the shape [2], but should have [3]", gk.saxpy, 1, zeros(3), zeros(2)
        )
        offsets, out = zeros(2, "int64"), zeros((2, 1, 4), "int64")
        self.refuses(
            ValueError, "`offsets` has the shape [2], but should have [3]", gk.differences, offsets, 1, out
        )
        self.refuses(ValueError, "but should have [2, 5, 4]", gk.differences, zeros(3, "int64"), 5, out)

    def test_layout(self):
        self.refuses(ValueError, "`x` is not contiguous", gk.saxpy, 1, zeros(4)[::2], zeros(2))
        square = zeros((2, 2), "int32")
        self.refuses(ValueError, "`out` is not contiguous", gk.transpose, square, zeros((2, 2), "int32").T)
        self.refuses(ValueError, "overlaps", gk.transpose, square, square)

    def test_requires(self):
        self.refuses(
            ValueError, "`requires(k > 0)`", gk.differences, zeros(1, "int64"), 0, zeros((0, 0, 4), "int64")
        )

    @unittest.skipUnless(FRAMEWORK == "numpy", "concerns NumPy alone")
    def test_numpy_flags(self):
        frozen = np.frombuffer(bytes(4), "float32")
        gk.saxpy(1, frozen, zeros(1))
        self.refuses(ValueError, "`y` is read-only", gk.saxpy, 1, zeros(1), frozen)
        self.refuses(TypeError, "has the dtype >f4", gk.saxpy, 1, zeros(1, ">f4"), zeros(1))

    @unittest.skipIf(FRAMEWORK == "numpy", "NumPy has one device")
    def test_device(self):
        host = np.zeros(1, "float32")
        self.refuses(TypeError, "like `x`", gk.saxpy, 1, zeros(1), host)
        if ON_GPU:
            self.refuses(
                ValueError, "`x` is on cpu, but this module is built for the GPU", gk.saxpy, 1, host, host
            )
        if FRAMEWORK == "torch":
            self.refuses(ValueError, "`y` is on meta", gk.saxpy, 1, zeros(1), zeros(1).to("meta"))

    def test_fault(self):
        result = run_python(
            "from test_binding import *\n"
            "arguments = zeros(2), array([5], 'int32'), zeros(1)\n"
            "gk.gather(*arguments)\n"
            "if ON_GPU:  # there a later call reports it\n"
            "    gk._library.gk_sync(None)\n"
            "    gk.gather(*arguments)\n"
        )
        self.assertRegex(result.stderr, r"KernelError: .*kernels.gk:\d+: index 5 is out of bounds for `x`")

    def test_wrong_library(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "other.py").write_text(
                Path(gk.__file__).read_text().replace("gk_python_", "gk_python_0")
            )
            self.assertRegex(
                run_python("import other", folder).stderr, "ImportError: cannot load .*other.lib.so"
            )
            shutil.copy(Path(gk.__file__).with_suffix(".lib.so"), Path(folder, "other.lib.so"))
            self.assertRegex(
                run_python("import other", folder).stderr, "ImportError: .* not from the same run"
            )


@unittest.skipUnless(ON_GPU, "needs a GPU")
class Streams(unittest.TestCase):
    """A launch is captured only if it goes to the framework's current stream."""

    def test_graph_capture(self):
        x, y = array([1, 2], "float32"), zeros(2)
        if FRAMEWORK == "torch":
            graph = framework.cuda.CUDAGraph()
            with framework.cuda.graph(graph):
                gk.saxpy(1, x, y)
            replay = graph.replay
        else:
            with framework.cuda.Stream(non_blocking=True) as stream:
                stream.begin_capture()
                gk.saxpy(1, x, y)
                replay = stream.end_capture().launch
        self.assertEqual(y.tolist(), [0, 0])
        for _ in range(3):
            replay()
        self.assertEqual(y.tolist(), [3, 6])


def global_names(table):
    names = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
    return names.union(*map(global_names, table.get_children()))


@unittest.skipUnless(shutil.which("gpuc"), "needs gpuc")
class Names(unittest.TestCase):
    def test_no_kernel_hides_a_name_that_the_module_uses(self):
        support = Path(gk.__file__).read_text().split("# --- The program.")[0]
        names = global_names(symtable.symtable(support, "support", "exec"))
        self.assertTrue(names & set(dir(builtins)))
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, 'coding=a"""\\\n.gk')
            source.write_text("".join(f"kernel {name}() {{}}\n" for name in [*names, "sum"]))
            command = ["gpuc", source, "-o", os.devnull, "--python", "-"]
            module = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        compile(module, "module", "exec")
        program = symtable.symtable(module.split("# --- The program.")[1], "program", "exec")
        defined = {symbol.get_name() for symbol in program.get_symbols() if symbol.is_assigned()}
        self.assertEqual(defined & {*names, "sum"}, {"sum"})


if __name__ == "__main__":
    unittest.main()
