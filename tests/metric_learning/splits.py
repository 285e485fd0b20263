from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler


def split(name, seed=42):
    """The book's split of iris, wine or digits: X_train, y_train, X_test, y_test."""
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    a, b, y_a, y_b = train_test_split(X, y, stratify=y, test_size=0.7, random_state=seed)
    scaler = StandardScaler().fit(a)
    return scaler.transform(a), y_a, scaler.transform(b), y_b
