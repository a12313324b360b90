package io.npukit.benchmarks.soak;

import static io.npukit.benchmarks.support.VolcanoCluster.TYPE;

import io.npukit.testkit.kubelet.ContainerRequest;
import java.util.List;

/** The containers of a pod. */
enum Shape {
  ONE,
  TWO,
  FOUR,
  TWO_CONTAINERS,
  WITH_INIT,
  WITH_SIDECAR,
  WHOLE_NODE;

  List<ContainerRequest> containers() {
    return switch (this) {
      case ONE -> List.of(app("main", 1));
      case TWO -> List.of(app("main", 2));
      case FOUR -> List.of(app("main", 4));
      case TWO_CONTAINERS -> List.of(app("main", 1), app("second", 1));
      case WITH_INIT -> List.of(ContainerRequest.init("init", TYPE.resource(), 1), app("main", 2));
      case WITH_SIDECAR ->
          List.of(ContainerRequest.sidecar("side", TYPE.resource(), 1), app("main", 1));
      case WHOLE_NODE -> List.of(app("main", 8));
    };
  }

  /** Returns the pod's number of chips. The init container's goes on to the next. */
  int size() {
    return containers().stream()
        .filter(container -> container.kind() != ContainerRequest.Kind.INIT)
        .mapToInt(ContainerRequest::count)
        .sum();
  }

  private static ContainerRequest app(String name, int chips) {
    return ContainerRequest.app(name, TYPE.resource(), chips);
  }
}
