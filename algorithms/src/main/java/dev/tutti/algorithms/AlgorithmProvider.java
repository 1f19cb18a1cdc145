package dev.tutti.algorithms;

import java.util.List;

/// Adds algorithms to [Catalogue#standard()] through [java.util.ServiceLoader]. Every rank needs the same providers.
public interface AlgorithmProvider {
    /// The entries to add, made with [CatalogueEntry#of]. Their names must be new to their collectives.
    List<CatalogueEntry> entries();
}
