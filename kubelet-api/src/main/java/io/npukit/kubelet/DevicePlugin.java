package io.npukit.kubelet;

import java.util.List;

/**
 * The decisions of a device plugin. {@link DevicePluginServer} does the rest.
 *
 * <p>Both methods run on the server's worker threads, possibly at the same time. They may block up
 * to the {@linkplain DevicePluginServer.Builder#callDeadline deadline}, and are then interrupted.
 * The kubelet names neither the pod nor the container, and never reports a release.
 */
@FunctionalInterface
public interface DevicePlugin {
  /**
   * Chooses devices for one container. The answer is advice and reserves nothing: the kubelet drops
   * IDs that are not available and fills a short answer as it likes. An unchecked exception or a
   * missed deadline is logged and counts as no preference.
   *
   * @return {@code request.size()} IDs, or an empty list for no preference
   * @throws AllocationException to fail the pod
   */
  default List<String> prefer(PreferenceRequest request) throws AllocationException {
    return List.of();
  }

  /**
   * Prepares the devices that one container gets. An ID may come again while it is held, when a
   * container inherits it from an init container. An unchecked exception or a missed deadline is
   * logged and fails the pod.
   *
   * <p>Returning a grant does not prove that the pod runs: the answer may come too late, or a later
   * container may fail admission.
   *
   * @param deviceIds in random order, as the kubelet sent them; the server does not check them
   * @throws AllocationException to fail the pod
   */
  ContainerGrant allocate(List<String> deviceIds) throws AllocationException;
}
