"""Runs in the child process: loads a student's code and adapts it to plain requests.

It runs under a course's own Python, 3.8 or newer, where treeproof is not installed. So it imports
only the standard library and its own modules, relatively. It holds no expected answer.
"""
