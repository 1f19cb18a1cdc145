package dev.tutti.algorithms;

import java.util.List;

/// Adds algorithms to [Catalogue#standard()] through [java.util.ServiceLoader]. Every rank needs the same providers.
///
/// Each catalogue makes its own instance and asks it when it first needs a name that is not built in, on whichever
/// thread that is. The algorithms are then called from any thread, and from several at once.
public interface AlgorithmProvider {
    /// The entries to add, made with [CatalogueEntry#of]. Their names must be new to their collectives.
    List<CatalogueEntry> entries();
}
