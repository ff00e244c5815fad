"""The files of a commit, held in memory."""


class TextTree:
    def __init__(self, files):
        self.files = files

    def text(self, path):
        return self.files[path]
