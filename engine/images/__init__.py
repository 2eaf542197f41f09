"""Pictures, folders of pictures, videos and cameras, as numpy arrays."""

from engine.images.pixels import Picture, reduced, to_grey, with_smaller_copies
from engine.images.reading import (
    list_pictures,
    looks_readable,
    read_image,
    read_thumbnail,
    read_with_opacity,
)
from engine.images.video import Camera, Video
from engine.images.writing import encode_png, png_of_rgba, write_image

__all__ = [
    "Camera",
    "Picture",
    "Video",
    "encode_png",
    "list_pictures",
    "looks_readable",
    "png_of_rgba",
    "read_image",
    "read_thumbnail",
    "read_with_opacity",
    "reduced",
    "to_grey",
    "with_smaller_copies",
    "write_image",
]
