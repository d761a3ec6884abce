from collections import Counter


def gini(labels):
    return 1 - sum((count / len(labels)) ** 2 for count in Counter(labels).values())


def split_cost(left_labels, right_labels):
    return gini(left_labels) + gini(right_labels)
