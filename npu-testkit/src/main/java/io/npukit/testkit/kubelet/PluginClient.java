package io.npukit.testkit.kubelet;

import static io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** One connection to a plugin. A failed call throws {@link AdmissionException}. */
final class PluginClient {
  private static final String SERVICE = "v1beta1.DevicePlugin/";

  /** An answer to {@code Allocate}, with the bytes that the checkpoint keeps. */
  record Granted(Allocation allocation, Fields response) {
    /** Encodes an answer that no plugin of this run gave. */
    static Granted of(Allocation answer) {
      Fields.Writer bytes = new Fields.Writer().map(1, answer.env());
      for (Allocation.Mount mount : answer.mounts()) {
        bytes.message(
            2,
            new Fields.Writer()
                .string(1, mount.containerPath())
                .string(2, mount.hostPath())
                .integer(3, mount.readOnly() ? 1 : 0));
      }
      for (Allocation.DeviceNode node : answer.deviceNodes()) {
        bytes.message(
            3,
            new Fields.Writer()
                .string(1, node.containerPath())
                .string(2, node.hostPath())
                .string(3, node.permissions()));
      }
      bytes.map(4, answer.annotations());
      answer.cdiDevices().forEach(name -> bytes.message(5, new Fields.Writer().string(1, name)));
      return new Granted(answer, new Fields(bytes.toBytes()));
    }
  }

  private final ManagedChannel channel;
  private final Duration patience;
  private volatile PluginOptions options;

  PluginClient(ManagedChannel channel, PluginOptions registered, Duration patience) {
    this.channel = channel;
    this.options = registered;
    this.patience = patience;
  }

  static PluginOptions decodeOptions(Fields options) {
    return new PluginOptions(options.flag(1), options.flag(2));
  }

  PluginOptions options() {
    return options;
  }

  void fetchOptions() {
    options = decodeOptions(call("GetDevicePluginOptions", new Fields.Writer()));
  }

  /** Opens the stream. Both callbacks run on the network thread. */
  void watch(ObjLongConsumer<List<DeviceList.Entry>> onList, Runnable onEnd) {
    StreamObserver<byte[]> observer =
        new StreamObserver<>() {
          @Override
          public void onNext(byte[] message) {
            long arrival = System.nanoTime();
            onList.accept(
                new Fields(message).messages(1).stream().map(PluginClient::decodeDevice).toList(),
                arrival);
          }

          @Override
          public void onError(Throwable failure) {
            onEnd.run();
          }

          @Override
          public void onCompleted() {
            onEnd.run();
          }
        };
    // Outside the context of Register, whose end would cancel the stream.
    Context.ROOT.run(
        () ->
            ClientCalls.asyncServerStreamingCall(
                channel.newCall(
                    Network.method(SERVER_STREAMING, SERVICE + "ListAndWatch"),
                    CallOptions.DEFAULT),
                new byte[0],
                observer));
  }

  List<String> prefer(List<String> available, List<String> mustInclude, int size) {
    Fields.Writer request =
        new Fields.Writer().strings(1, available).strings(2, mustInclude).integer(3, size);
    List<Fields> containers =
        call("GetPreferredAllocation", new Fields.Writer().message(1, request)).messages(1);
    return containers.isEmpty() ? List.of() : containers.get(0).strings(1);
  }

  Granted allocate(List<String> ids) {
    List<Fields> containers =
        call("Allocate", new Fields.Writer().message(1, new Fields.Writer().strings(1, ids)))
            .messages(1);
    if (containers.isEmpty()) {
      throw new AdmissionException("The plugin's answer to Allocate has no container response");
    }
    Fields answer = containers.get(0);
    return new Granted(
        new Allocation(
            ids,
            answer.map(1),
            answer.messages(3).stream()
                .map(n -> new Allocation.DeviceNode(n.string(1), n.string(2), n.string(3)))
                .toList(),
            answer.messages(2).stream()
                .map(m -> new Allocation.Mount(m.string(1), m.string(2), m.flag(3)))
                .toList(),
            answer.map(4),
            answer.messages(5).stream().map(device -> device.string(1)).toList()),
        answer);
  }

  void preStart(List<String> ids) {
    call("PreStartContainer", new Fields.Writer().strings(1, ids));
  }

  void hangUp() {
    channel.shutdownNow();
  }

  void awaitHungUp() throws InterruptedException {
    channel.awaitTermination(10, SECONDS);
  }

  private static DeviceList.Entry decodeDevice(Fields device) {
    return new DeviceList.Entry(
        device.string(1),
        device.string(2),
        device.message(3).messages(1).stream().map(node -> node.integer(1)).toList());
  }

  private Fields call(String method, Fields.Writer request) {
    return Network.call(channel, SERVICE + method, request, patience);
  }
}
