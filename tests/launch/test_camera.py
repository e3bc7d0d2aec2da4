import pytest

from levelport.core.errors import LevelportError
from levelport.launch import Camera


@pytest.mark.parametrize(
    ("text", "camera", "shown"),
    [
        ("100,2,-3", Camera((100, 2, -3)), "100,2,-3,0,0"),
        (" 1.5, 2 ,3, 90", Camera((1.5, 2, 3), 90), "1.5,2,3,90,0"),
        ("-0.0001,0,1e3,-45.125,10", Camera((-0.0001, 0, 1000), -45.125, 10), "0,0,1000,-45.125,10"),
    ],
)
def test_reads_and_shows(text, camera, shown):
    assert Camera.parse(text) == camera
    assert str(camera) == shown


@pytest.mark.parametrize("text", ["", "1,2", "1,2,3,4,5,6", "1,2,x", "1,,3", "nan,0,0", "0,0,0,inf", "1e99,0,0"])
def test_refuses_other_text(text):
    with pytest.raises(LevelportError, match="X,Y,Z"):
        Camera.parse(text)
