package dev.tutti.inspect.view;

/// The numbers from 0 below `items`, in runs of `width`: how many ranks or steps share a row of a summary.
record Bins(int items, int width) {
    static Bins atMost(int bins, int items) {
        return new Bins(items, Math.max(1, Math.ceilDiv(items, bins)));
    }

    int count() {
        return Math.ceilDiv(items, width);
    }

    int of(int item) {
        return item / width;
    }

    /// Such as `3` or `8-15`, when the items are numbered from `base`.
    String label(int bin, int base) {
        int first = bin * width + base;
        int last = Math.min(items, (bin + 1) * width) - 1 + base;
        return first == last ? Integer.toString(first) : first + "-" + last;
    }
}
