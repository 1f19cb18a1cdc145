package dev.tutti.algorithms;

/// One line of an explanation. It becomes text only when somebody asks.
sealed interface Step {
    record Forced(CatalogueEntry entry) implements Step {
        @Override
        public String toString() {
            return entry.name() + " was asked for by name";
        }
    }

    record Applied(Rule rule) implements Step {
        @Override
        public String toString() {
            return rule.place() + ": " + rule;
        }
    }

    record Declined(CatalogueEntry entry, String reason) implements Step {
        @Override
        public String toString() {
            return entry.name() + " declined: " + reason;
        }
    }

    record Chosen(CatalogueEntry entry) implements Step {
        @Override
        public String toString() {
            return entry.name() + " was chosen";
        }
    }

    record Timed(int candidates) implements Step {
        @Override
        public String toString() {
            return "a running job times " + candidates + " candidates instead, and keeps the fastest";
        }
    }
}
