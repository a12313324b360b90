package io.npukit.benchmarks.scale;

import io.npukit.testkit.kubelet.StandInKubelet;

/** A load on a 910 server that offers its chips whole. */
interface LoadOn910 extends Load {
  String RESOURCE = "huawei.com/Ascend910";
  int CHIPS = 8;

  @Override
  default String machine() {
    return "910-8";
  }

  @Override
  default void awaitServed(StandInKubelet kubelet) {
    kubelet.awaitAllocatable(RESOURCE, CHIPS);
  }
}
