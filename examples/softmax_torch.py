"""Calls softmax.gk from PyTorch, directly and in a CUDA graph.

First build the module, in this folder: make -f $(gpuc --makefile) softmax_gk.py
"""

import torch
from softmax_gk import softmax

x = torch.randn(4096, 1000, device="cuda")
out = torch.empty_like(x)
softmax(x, out)
torch.testing.assert_close(out, x.softmax(dim=1))
print("softmax agrees with PyTorch's")

graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    softmax(x, out)
x.normal_()
graph.replay()
torch.testing.assert_close(out, x.softmax(dim=1))
print("and so does a replay of its graph, on new data")
