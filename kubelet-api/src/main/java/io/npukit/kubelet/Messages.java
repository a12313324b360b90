package io.npukit.kubelet;

import io.npukit.kubelet.wire.DevicePluginWire.CdiDevice;
import io.npukit.kubelet.wire.DevicePluginWire.DeviceList;
import io.npukit.kubelet.wire.DevicePluginWire.Grant;
import io.npukit.kubelet.wire.DevicePluginWire.GrantedMount;
import io.npukit.kubelet.wire.DevicePluginWire.GrantedNode;
import io.npukit.kubelet.wire.DevicePluginWire.ListedDevice;
import io.npukit.kubelet.wire.DevicePluginWire.NumaNode;
import io.npukit.kubelet.wire.DevicePluginWire.Options;
import io.npukit.kubelet.wire.DevicePluginWire.RegisterRequest;
import io.npukit.kubelet.wire.DevicePluginWire.Topology;
import java.util.List;

/** Turns the public types into device plugin messages. */
final class Messages {
  private Messages() {}

  /** Old kubelets read these from the registration, and new ones ask. */
  static Options options() {
    return Options.newBuilder().setPreferredAllocationAvailable(true).build();
  }

  static RegisterRequest registration(String resourceName, String socketName) {
    return RegisterRequest.newBuilder()
        .setVersion("v1beta1")
        .setEndpoint(socketName)
        .setResourceName(resourceName)
        .setOptions(options())
        .build();
  }

  static DeviceList deviceList(List<Device> devices) {
    DeviceList.Builder list = DeviceList.newBuilder();
    for (Device device : devices) {
      ListedDevice.Builder listed =
          ListedDevice.newBuilder()
              .setId(device.id())
              .setHealth(device.healthy() ? "Healthy" : "Unhealthy");
      if (device.numaNode().isPresent()) {
        listed.setTopology(
            Topology.newBuilder()
                .addNodes(NumaNode.newBuilder().setId(device.numaNode().getAsInt())));
      }
      list.addDevices(listed);
    }
    return list.build();
  }

  static Grant grant(ContainerGrant grant) {
    Grant.Builder message =
        Grant.newBuilder().putAllEnv(grant.env()).putAllAnnotations(grant.annotations());
    for (Mount mount : grant.mounts()) {
      message.addMounts(
          GrantedMount.newBuilder()
              .setContainerPath(mount.containerPath())
              .setHostPath(mount.hostPath())
              .setReadOnly(mount.readOnly()));
    }
    for (DeviceNode node : grant.deviceNodes()) {
      message.addNodes(
          GrantedNode.newBuilder()
              .setContainerPath(node.containerPath())
              .setHostPath(node.hostPath())
              .setPermissions(node.permissions()));
    }
    for (String name : grant.cdiDevices()) {
      message.addCdiDevices(CdiDevice.newBuilder().setName(name));
    }
    return message.build();
  }
}
