package io.npukit.kube;

import org.jspecify.annotations.Nullable;

/** The source of credentials that decides cannot be used. The message names cause and remedy. */
public final class CredentialException extends Exception {
  private final boolean vendorFormat;

  CredentialException(String message) {
    this(message, false, null);
  }

  CredentialException(String message, boolean vendorFormat, @Nullable Throwable cause) {
    super(message, cause);
    this.vendorFormat = vendorFormat;
  }

  /** Tells whether the source was encrypted by the vendor's importer, and needs a new import. */
  public boolean isVendorFormat() {
    return vendorFormat;
  }
}
