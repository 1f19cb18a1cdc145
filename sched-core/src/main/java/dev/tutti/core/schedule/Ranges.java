package dev.tutti.core.schedule;

import java.util.Arrays;

/// Cuts the non-negative positions into ranges that each hold a `long`, and has a cursor on one of them. The ranges
/// lie in order in short pages, so that cutting one moves few others.
final class Ranges {
    private static final int PAGE = 64;
    private static final int NEARBY = 5;

    private static final class Page {
        private long[] starts = new long[PAGE / 8];
        private long[] values = new long[PAGE / 8];
        private int size;
    }

    private Page[] pages = {new Page()};
    private long[] pageStarts = {0};
    private int pageCount = 1;
    private int page;
    private int index;

    Ranges(long initial) {
        pages[0].values[0] = initial;
        pages[0].size = 1;
    }

    /// Makes `from` and `to` the starts of ranges, and puts the cursor on the first.
    void select(long from, long to) {
        cutAt(to);
        cutAt(from);
    }

    long start() {
        return pages[page].starts[index];
    }

    long value() {
        return pages[page].values[index];
    }

    void setValue(long value) {
        pages[page].values[index] = value;
    }

    void advance() {
        if (++index == pages[page].size) {
            page++;
            index = 0;
        }
    }

    /// Replaces the ranges of a selection by one.
    void merge(long from, long to, long value) {
        seek(from);
        setValue(value);
        advance();
        while (start() < to) {
            Page here = pages[page];
            int kept = index;
            while (kept < here.size && here.starts[kept] < to) {
                kept++;
            }
            System.arraycopy(here.starts, kept, here.starts, index, here.size - kept);
            System.arraycopy(here.values, kept, here.values, index, here.size - kept);
            here.size -= kept - index;
            pageStarts[page] = here.starts[0];
            if (here.size == 0) {
                pageCount--;
                System.arraycopy(pages, page + 1, pages, page, pageCount - page);
                System.arraycopy(pageStarts, page + 1, pageStarts, page, pageCount - page);
            } else if (index == here.size) {
                page++;
                index = 0;
            }
        }
    }

    private void seek(long position) {
        if (position < pageStarts[page] || (page + 1 < pageCount && position >= pageStarts[page + 1])) {
            page = floor(pageStarts, pageCount, position);
        }
        Page here = pages[page];
        // Algorithms mostly go on from the range that they used last, or from a neighbour.
        int low = Math.max(0, Math.min(index, here.size - 1) - 2);
        int high = low + NEARBY;
        if (here.starts[low] <= position && (high >= here.size || position < here.starts[high])) {
            index = low;
            while (index + 1 < here.size && here.starts[index + 1] <= position) {
                index++;
            }
        } else {
            index = floor(here.starts, here.size, position);
        }
    }

    private static int floor(long[] ascending, int size, long position) {
        int low = 0;
        for (int left = size; left > 1; left -= left >>> 1) {
            int middle = low + (left >>> 1);
            low = ascending[middle] <= position ? middle : low;
        }
        return low;
    }

    private void cutAt(long position) {
        seek(position);
        if (start() == position) {
            return;
        }
        if (pages[page].size == PAGE) {
            halvePage();
            seek(position);
        }
        Page here = pages[page];
        if (here.size == here.starts.length) {
            here.starts = Arrays.copyOf(here.starts, PAGE);
            here.values = Arrays.copyOf(here.values, PAGE);
        }
        System.arraycopy(here.starts, index, here.starts, index + 1, here.size - index);
        System.arraycopy(here.values, index, here.values, index + 1, here.size - index);
        here.starts[++index] = position;
        here.size++;
    }

    private void halvePage() {
        Page upper = new Page();
        upper.starts = Arrays.copyOfRange(pages[page].starts, PAGE / 2, PAGE / 2 + PAGE);
        upper.values = Arrays.copyOfRange(pages[page].values, PAGE / 2, PAGE / 2 + PAGE);
        upper.size = PAGE / 2;
        pages[page].size = PAGE / 2;
        if (pageCount == pages.length) {
            pages = Arrays.copyOf(pages, 2 * pageCount);
            pageStarts = Arrays.copyOf(pageStarts, 2 * pageCount);
        }
        System.arraycopy(pages, page + 1, pages, page + 2, pageCount - page - 1);
        System.arraycopy(pageStarts, page + 1, pageStarts, page + 2, pageCount - page - 1);
        pages[page + 1] = upper;
        pageStarts[page + 1] = upper.starts[0];
        pageCount++;
    }
}
