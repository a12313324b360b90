package io.npukit.testkit.kubelet;

/**
 * One container of a pod, and the devices it asks for.
 *
 * @param resourceName empty, with a count of 0, for a container without devices
 */
public record ContainerRequest(String name, String resourceName, int count, Kind kind) {
  /** When a container runs. */
  public enum Kind {
    /** Ends before the next one starts, so later containers inherit its devices. */
    INIT,
    /** A restartable init container: it starts among the init containers and keeps its devices. */
    SIDECAR,
    /** Runs once the init containers have ended. */
    APP
  }

  public ContainerRequest {
    if (resourceName.isEmpty() && count != 0) {
      throw new IllegalArgumentException("Container " + name + " must name the resource it wants");
    }
    if (!resourceName.isEmpty() && count < 1) {
      throw new IllegalArgumentException(
          "Container " + name + " must ask for 1 device or more, not " + count);
    }
  }

  /** Returns an app container that asks for {@code count} devices. */
  public static ContainerRequest app(String name, String resourceName, int count) {
    return new ContainerRequest(name, resourceName, count, Kind.APP);
  }

  /** Returns an ordinary init container that asks for {@code count} devices. */
  public static ContainerRequest init(String name, String resourceName, int count) {
    return new ContainerRequest(name, resourceName, count, Kind.INIT);
  }

  /** Returns a restartable init container that asks for {@code count} devices. */
  public static ContainerRequest sidecar(String name, String resourceName, int count) {
    return new ContainerRequest(name, resourceName, count, Kind.SIDECAR);
  }

  /** Returns an app container that asks for no device. */
  public static ContainerRequest plain(String name) {
    return new ContainerRequest(name, "", 0, Kind.APP);
  }
}
