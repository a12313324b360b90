package io.npukit.kubelet;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import io.grpc.ManagedChannel;
import io.npukit.kubelet.wire.DevicePluginWire.AllocateRequest;
import io.npukit.kubelet.wire.DevicePluginWire.AllocateResponse;
import io.npukit.kubelet.wire.DevicePluginWire.ContainerPreferRequest;
import io.npukit.kubelet.wire.DevicePluginWire.DeviceIds;
import io.npukit.kubelet.wire.DevicePluginWire.PreferRequest;
import io.npukit.kubelet.wire.DevicePluginWire.PreferResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Runs code once before it is needed, since a JVM takes a hundred times as long the first time. */
final class WarmUp {
  private static final String SAMPLE = "warm-up";

  private WarmUp() {}

  /** Builds a server and a channel, and neither listens nor connects. */
  static void transport() {
    Path nowhere = Path.of(SAMPLE);
    try (Transport transport = new Transport(SAMPLE)) {
      transport.server(nowhere).build();
      ManagedChannel channel = transport.dial(nowhere);
      roundTrip(Messages.registration(SAMPLE, SAMPLE));
      roundTrip(Messages.deviceList(List.of(new Device(SAMPLE, true, OptionalInt.empty()))));
      Transport.hangUp(channel);
    }
  }

  /** Encodes and decodes what a pod's admission will. */
  static void admission() {
    DeviceIds ids = DeviceIds.newBuilder().addIds(SAMPLE).build();
    ContainerGrant grant =
        new ContainerGrant(
            Map.of("NAME", SAMPLE),
            List.of(new DeviceNode("/dev/null", "/dev/null", "r")),
            List.of(),
            Map.of(),
            List.of());
    roundTrip(
        PreferRequest.newBuilder()
            .addContainers(ContainerPreferRequest.newBuilder().addAvailable(SAMPLE))
            .build());
    roundTrip(PreferResponse.newBuilder().addContainers(ids).build());
    roundTrip(AllocateRequest.newBuilder().addContainers(ids).build());
    roundTrip(AllocateResponse.newBuilder().addContainers(Messages.grant(grant)).build());
  }

  private static void roundTrip(MessageLite message) {
    try {
      message.getParserForType().parseFrom(message.toByteArray());
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("Cannot read back our own message", e);
    }
  }
}
