package io.npukit.crypto;

import java.util.List;

/** A file in a folder directly under /etc/mindx-dl. */
record Place(String folder, String name) {
  static final Place PRIMARY_STORE = new Place("kmc_primary_store", "npukit.keys");
  static final Place BACKUP_STORE = new Place(".config", "npukit-backup.keys");
  static final Place LOCK = new Place(PRIMARY_STORE.folder, "npukit.lock");
  static final List<Place> VENDOR_STORES =
      List.of(
          new Place(PRIMARY_STORE.folder, "master.ks"),
          new Place(BACKUP_STORE.folder, "backup.ks"));
  static final List<String> SEALED_SUFFIXES = List.of(".sealed", ".sealed.backup");

  /** Returns the primary copy's place, then the backup's. */
  static List<Place> of(SealedFile file) {
    return SEALED_SUFFIXES.stream()
        .map(suffix -> new Place(file.component(), file.name() + suffix))
        .toList();
  }
}
