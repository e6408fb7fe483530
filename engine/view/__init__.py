"""What is drawn where. A Pillow picture and an arcade window show the same scene."""
