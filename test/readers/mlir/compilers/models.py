"""Writes one JAX model as StableHLO, with locations.

python models.py NAME >NAME.mlir
"""

import sys
from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import Array, lax


def convnet(image: Array, first: Array, bias: Array, second: Array, dense: Array) -> Array:
    layout = ("NHWC", "HWIO", "NHWC")
    x = lax.conv_general_dilated(image, first, (1, 1), "SAME", dimension_numbers=layout)
    x = jax.nn.relu(x + bias)
    x = lax.reduce_window(x, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")
    x = lax.conv_general_dilated(x, second, (1, 1), "VALID", dimension_numbers=layout)
    x = jax.nn.relu(x)
    return x.reshape(1, -1) @ dense


def attention(x: Array, query: Array, key: Array, value: Array) -> Array:
    q = x @ query
    k = x @ key
    v = x @ value
    scores = q @ k.T * 0.25
    weights = jax.nn.softmax(scores)
    return weights @ v + x


def gated(x: Array, scale: Array, gate: Array, up: Array, down: Array) -> Array:
    mean = jnp.mean(x, axis=-1, keepdims=True)
    centred = x - mean
    variance = jnp.mean(centred * centred, axis=-1, keepdims=True)
    normal = centred * lax.rsqrt(variance + 1e-5) * scale
    opening = jax.nn.sigmoid(normal @ gate)
    hidden = opening * (normal @ up)
    return jnp.log1p(jnp.abs(hidden @ down)) + x


def deep(x: Array, *weights: Array) -> Array:
    for weight in weights:
        x = jnp.tanh(x @ weight)
    return x


WIDTHS = range(16, 152, 8)
MODELS: dict[str, tuple[Callable[..., Array], list[tuple[int, ...]]]] = {
    "convnet": (convnet, [(1, 8, 8, 3), (3, 3, 3, 4), (4,), (3, 3, 4, 8), (32, 10)]),
    "attention": (attention, [(8, 16), (16, 16), (16, 16), (16, 16)]),
    "gated": (gated, [(4, 16), (16,), (16, 24), (16, 24), (24, 16)]),
    "deep": (deep, [(8, 16), *((width, width + 8) for width in WIDTHS)]),
}

if __name__ == "__main__":
    model, shapes = MODELS[sys.argv[1]]
    lowered = jax.jit(model).lower(*(jax.ShapeDtypeStruct(shape, jnp.float32) for shape in shapes))
    print(lowered.as_text(debug_info=True))
