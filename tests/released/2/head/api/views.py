from core.states import FINISHED


def can_hide(state):
    return state in FINISHED
