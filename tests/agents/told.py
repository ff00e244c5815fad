import re


def faults(told):
    """The rule and the file of each finding in what an agent was told."""
    return re.findall(r'(?m)^([\w-]+) \((?:blocks|warning), [\w-]+\) in "(.*?)"', told)
