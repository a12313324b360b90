package io.npukit.testkit.cluster;

/** A part of the test cluster is missing, failed or took too long. */
public final class ClusterException extends RuntimeException {
  ClusterException(String message) {
    super(message);
  }

  ClusterException(String message, Throwable cause) {
    super(message, cause);
  }
}
