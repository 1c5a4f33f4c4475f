"""From a float64 routine and its slopes to a differentiable function of tensors."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pacverify.bounds import CATALOGUE
from pacverify.core.errors import InputError
from pacverify.numeric import float64
from pacverify.numeric.arguments import plain
from pacverify.numeric.float64.arrays import Array

# From the value and the arguments to the derivative by each argument.
Slopes = Callable[..., Sequence[Array | float]]


class _Routine(torch.autograd.Function):  # type: ignore[misc,unused-ignore]
    @staticmethod
    def forward(context: Any, name: str, slopes: Slopes, *arguments: Tensor | float) -> Tensor:
        tensors = [each for each in arguments if isinstance(each, Tensor)]
        value = getattr(float64, name)(*arguments)
        # Copies, so that a later change in place cannot alter the gradient.
        context.point = [np.array(plain(each), dtype=np.float64) for each in (value, *arguments)]
        context.slopes = slopes
        context.kinds = [
            (each.dtype, each.device) if isinstance(each, Tensor) else None for each in arguments
        ]
        return _rounded(torch.as_tensor(value, dtype=torch.float64), tensors, CATALOGUE[name].side)

    @staticmethod
    @torch.autograd.function.once_differentiable  # type: ignore[untyped-decorator,unused-ignore]
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        with np.errstate(all="ignore"):
            slopes = context.slopes(*context.point)
        gradients: list[Tensor | None] = [None, None]
        wanted = zip(slopes, context.point[1:], context.kinds, context.needs_input_grad[2:], strict=True)
        for slope, argument, kind, needed in wanted:
            if not needed:
                gradients.append(None)
                continue
            dtype, device = kind
            most = torch.finfo(dtype).max
            chained = upstream.cpu().double() * torch.as_tensor(np.nan_to_num(slope), dtype=torch.float64)
            total = chained.expand(np.broadcast_shapes(chained.shape, argument.shape)).sum_to_size(
                argument.shape
            )
            gradients.append(total.clamp(-most, most).to(dtype).to(device))
        return tuple(gradients)


def _rounded(exact: Tensor, tensors: Sequence[Tensor], side: str | None) -> Tensor:
    """In the tensors' common type, on the safe side."""
    kinds = [each.dtype for each in tensors if each.is_floating_point()]
    value = exact.to(reduce(torch.promote_types, kinds) if kinds else torch.get_default_dtype())
    if side:
        unsafe = value.double() < exact if side == "upper" else value.double() > exact
        outward = torch.full_like(value, math.inf if side == "upper" else -math.inf)
        value = torch.where(unsafe, torch.nextafter(value, outward), value)
    # As in PyTorch itself, a number on the processor may go with tensors on another device.
    return value.to(next((each.device for each in tensors if each.device.type != "cpu"), "cpu"))


def differentiable(name: str, slopes: Slopes, *arguments: Any) -> Tensor:
    for each in arguments:
        if isinstance(each, list | tuple) and any(isinstance(part, Tensor) for part in each):
            raise InputError(f"{name}: a list of tensors would lose its gradients; join them with torch.cat")
    result: Tensor = _Routine.apply(name, slopes, *arguments)  # type: ignore[no-untyped-call,unused-ignore]
    return result
