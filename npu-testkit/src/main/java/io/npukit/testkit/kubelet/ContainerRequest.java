package io.npukit.testkit.kubelet;

/**
 * One container of a pod, and the devices it asks for.
 *
 * @param init whether it is an ordinary init container, whose devices later containers inherit. A
 *     sidecar counts as an app container
 */
public record ContainerRequest(String name, String resourceName, int count, boolean init) {
  public ContainerRequest {
    if (count < 1) {
      throw new IllegalArgumentException(
          "Container " + name + " must ask for 1 device or more, not " + count);
    }
  }

  public static ContainerRequest app(String name, String resourceName, int count) {
    return new ContainerRequest(name, resourceName, count, false);
  }

  public static ContainerRequest init(String name, String resourceName, int count) {
    return new ContainerRequest(name, resourceName, count, true);
  }
}
