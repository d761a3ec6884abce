def accuracy(y_hat, y):
    return (y_hat.to_numpy() == y.to_numpy()).mean()


def precision(y_hat, y, cls):
    return (y[y_hat == cls] == cls).mean()


def recall(y_hat, y, cls):
    return (y_hat[y == cls] == cls).mean()


def rmse(y_hat, y):
    return ((y_hat - y) ** 2).mean() ** 0.5


def mae(y_hat, y):
    return (y_hat - y).abs().mean()
