"""The classic statistic written straight from the formulas, to check the fast path against."""

import numpy as np


def features(rows, centers, sigma):
    squared = ((rows[:, None, :] - centers[None, :, :]) ** 2).sum(axis=2)
    return np.column_stack([np.ones(len(rows)), np.exp(-squared / (2 * sigma**2))])


def fit(kx, ky, lam, relative):
    second = relative * kx.T @ kx / len(kx) + (1 - relative) * ky.T @ ky / len(ky)
    return np.linalg.solve(second + lam * np.eye(len(second)), kx.mean(axis=0))


def cv_table(x, y, sigmas, lams, n_centers, n_folds, relative):
    table = np.zeros((len(sigmas), len(lams)))
    x_fold, y_fold = np.arange(len(x)) % n_folds, np.arange(len(y)) % n_folds
    for i, sigma in enumerate(sigmas):
        kx, ky = features(x, x[:n_centers], sigma), features(y, x[:n_centers], sigma)
        for j, lam in enumerate(lams):
            for fold in range(n_folds):
                coef = fit(kx[x_fold != fold], ky[y_fold != fold], lam, relative)
                rx, ry = kx[x_fold == fold] @ coef, ky[y_fold == fold] @ coef
                square = relative * np.mean(rx**2) + (1 - relative) * np.mean(ry**2)
                table[i, j] += (square / 2 - rx.mean()) / n_folds
    return table


def divergence(x, y, sigma, lam, n_centers, relative):
    kx, ky = features(x, x[:n_centers], sigma), features(y, x[:n_centers], sigma)
    coef = fit(kx, ky, lam, relative)
    rx, ry = kx @ coef, ky @ coef
    return rx.mean() / 2 - (relative * rx.mean() + (1 - relative) * ry.mean()) + 0.5
