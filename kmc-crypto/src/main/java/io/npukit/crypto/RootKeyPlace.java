package io.npukit.crypto;

import io.npukit.crypto.StoreInfo.Source;
import java.util.regex.Pattern;

/** Where a root key is, as the key store records it. */
record RootKeyPlace(Source source, String reference) {
  static final RootKeyPlace DISK = new RootKeyPlace(Source.DISK, "");

  private static final Pattern CREDENTIAL = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._-]{0,254}");
  private static final Pattern FILE = Pattern.compile("/[\\x20-\\x7e]{1,1023}");

  /** Tells whether the reference is safe to print, and means the same in every locale. */
  boolean isValid() {
    return switch (source) {
      case DISK -> reference.isEmpty();
      case FILE -> FILE.matcher(reference).matches();
      case CREDENTIAL -> CREDENTIAL.matcher(reference).matches();
    };
  }

  boolean isOutside() {
    return source != Source.DISK;
  }

  @Override
  public String toString() {
    return switch (source) {
      case DISK -> "the key store on disk";
      case FILE -> "the key file " + reference;
      case CREDENTIAL -> "the systemd credential " + reference;
    };
  }
}
