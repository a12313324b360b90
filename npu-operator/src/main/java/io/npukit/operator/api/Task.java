package io.npukit.operator.api;

/** A pod that the operator runs once on one node. Its name changes with all that it depends on. */
public sealed interface Task {
  /** Returns the pod's name. */
  String name();

  /**
   * Copies a package from an image to {@link Names#INCOMING}.
   *
   * @param file its name in {@link Names#IMAGE_PACKAGES}: driver, firmware or runtime
   */
  record Fetch(String name, String file, Source source) implements Task {}

  /**
   * Runs {@code npu-operator check}.
   *
   * @param withRuntimeClass whether the pod names the RuntimeClass
   * @param driver whether it asks the driver. If not, it only shows that such a pod runs.
   */
  record Check(String name, boolean withRuntimeClass, boolean driver) implements Task {}
}
