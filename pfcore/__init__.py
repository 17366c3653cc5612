"""The bootstrap particle filter and Feynman–Kac models, in NumPy. Start reading at step.py."""

from pfcore import resampling
from pfcore._support.callbacks import rowwise
from pfcore._support.runner import ZeroWeightError
from pfcore.cloud import Cloud
from pfcore.feynman_kac import FeynmanKac
from pfcore.model import Model, bootstrap, simulate
from pfcore.online import OnlineFilter
from pfcore.running import Result, run, steps
from pfcore.step import Step
