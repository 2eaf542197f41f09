import struct
from contextlib import closing

import cv2
import numpy as np
import pytest

from engine.core.errors import StepglassError
from engine.core.sources import Source, as_source
from engine.images import Video
from tests.samples import write_video


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mkv", ".mov"])
def test_seeking_gives_the_frames_that_playing_does(tmp_path, suffix):
    path = write_video(tmp_path / f"видео{suffix}", frames=45)
    with closing(Video(as_source(path))) as video:
        assert (video.frame_count, video.rate) == (45, 30)
        played = [video.frame(index) for index in range(45)]
    with closing(Video(Source(path.name, path.read_bytes()))) as video:
        for index in (44, 0, 40, 17, 17, 20, 3):
            assert np.array_equal(video.frame(index), played[index])


def test_a_playlist_in_disguise_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a stream has no folder of its own, so FFmpeg would look here
    real = write_video(tmp_path / "real.mp4")
    playlists = (
        f"ffconcat version 1.0\nfile {real.name}\n",
        f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nfile:{real}\n#EXT-X-ENDLIST\n",
    )
    for text in (*playlists, "", "not a video"):
        (tmp_path / "list.mp4").write_text(text)
        with pytest.raises(StepglassError, match="not a video"):
            Video(as_source(tmp_path / "list.mp4"))


def test_a_phones_rotation_is_applied(tmp_path):
    recorded = write_video(tmp_path / "a.mp4").read_bytes()
    matrix = recorded.index(b"tkhd") + 44
    quarter_turn = struct.pack(">5i", 0, 0x10000, 0, -0x10000, 0)
    turned = recorded[:matrix] + quarter_turn + recorded[matrix + len(quarter_turn) :]
    first, second = (Video(Source("a.mp4", content)).frame(0) for content in (recorded, turned))
    assert np.array_equal(second, np.rot90(first, -1))


def test_a_scripts_own_captures_are_left_alone(tmp_path):
    path = write_video(tmp_path / "a.mp4")
    Video(as_source(path)).close()
    assert cv2.VideoCapture(str(path)).read()[0]


def test_a_video_cut_short_names_the_frame(tmp_path):
    whole = write_video(tmp_path / "a.avi", frames=90).read_bytes()
    with closing(Video(Source("a.avi", whole[: len(whole) // 3]))) as video:
        assert video.frame(0).shape == (160, 320, 3)
        with pytest.raises(StepglassError, match="damaged at frame 51"):
            video.frame(50)
