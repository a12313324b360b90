package io.npukit.volcano;

/** Where a node publishes the state of its chips. */
public final class DeviceInfoConfigMap {
  /** The namespace of every node's ConfigMap. */
  public static final String NAMESPACE = "kube-system";

  /** The key of the label, with the value {@code true}, by which v7.3 readers find them. */
  public static final String LABEL = "mx-consumer-cim";

  /** The data key that holds a {@link DeviceInfo}. */
  public static final String DEVICE_INFO = "DeviceInfoCfg";

  /** The data key that lists the chips that stay isolated until an administrator removes them. */
  public static final String SEPARATED = "ManuallySeparateNPU";

  /** The data key of a notice for people, which no program reads. */
  public static final String DESCRIPTION = "Description";

  private DeviceInfoConfigMap() {}

  /** Returns the name of a node's ConfigMap. */
  public static String name(String nodeName) {
    return "mindx-dl-deviceinfo-" + nodeName;
  }
}
