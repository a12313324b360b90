package io.npukit.kubelet;

import java.util.List;

/**
 * The kubelet's question which devices one container should get. Both lists are in random order.
 *
 * @param available the IDs to choose from
 * @param mustInclude the IDs that the container gets whatever the answer is
 * @param size how many devices the container gets, counting {@code mustInclude}
 */
public record PreferenceRequest(List<String> available, List<String> mustInclude, int size) {
  public PreferenceRequest {
    available = List.copyOf(available);
    mustInclude = List.copyOf(mustInclude);
  }
}
