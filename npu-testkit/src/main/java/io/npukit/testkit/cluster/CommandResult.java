package io.npukit.testkit.cluster;

/**
 * How a script ended.
 *
 * @param status its exit status
 * @param output what it wrote to standard output and standard error
 */
public record CommandResult(int status, String output) {
  /**
   * Returns the output of a script that had to succeed.
   *
   * @throws ClusterException if the status is not 0
   */
  public String outputOrThrow() {
    if (status != 0) {
      throw new ClusterException("The script ended with status %d:%n%s".formatted(status, output));
    }
    return output;
  }
}
