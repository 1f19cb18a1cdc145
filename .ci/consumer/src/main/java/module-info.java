module example {
    requires dev.tutti;
}
