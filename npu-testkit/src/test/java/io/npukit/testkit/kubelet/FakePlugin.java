package io.npukit.testkit.kubelet;

import static io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING;
import static io.grpc.MethodDescriptor.MethodType.UNARY;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A plugin with the devices a to d and an unhealthy e. It notes its calls and never recovers. */
final class FakePlugin implements AutoCloseable {
  static final String RESOURCE = "example.com/widget";
  private static final String SERVICE = "v1beta1.DevicePlugin";

  final List<String> calls = new CopyOnWriteArrayList<>();
  final List<Fields> preferRequests = new CopyOnWriteArrayList<>();
  volatile List<String> preference = List.of();
  volatile String authority = "";
  volatile Runnable duringCalls = () -> {};

  private final Network network = new Network();
  private final Path socket;
  private final Server server;

  FakePlugin(Path socket, PluginOptions options) throws IOException {
    this.socket = socket;
    Fields.Writer list = new Fields.Writer();
    for (String id : List.of("a", "b", "c", "d", "e")) {
      list.message(
          1, new Fields.Writer().string(1, id).string(2, id.equals("e") ? "Sick" : "Healthy"));
    }
    byte[] devices = list.toBytes();
    ServerServiceDefinition.Builder service =
        ServerServiceDefinition.builder(SERVICE)
            .addMethod(
                Network.method(SERVER_STREAMING, SERVICE + "/ListAndWatch"),
                ServerCalls.asyncServerStreamingCall((request, call) -> call.onNext(devices)));
    unary(
        service,
        "GetDevicePluginOptions",
        request ->
            new Fields.Writer()
                .integer(1, options.preStartRequired() ? 1 : 0)
                .integer(2, options.preferredAllocationAvailable() ? 1 : 0));
    unary(
        service,
        "GetPreferredAllocation",
        request -> {
          preferRequests.add(request.message(1));
          return new Fields.Writer().message(1, new Fields.Writer().strings(1, preference));
        });
    unary(service, "Allocate", request -> new Fields.Writer().message(1, new Fields.Writer()));
    unary(service, "PreStartContainer", request -> new Fields.Writer());
    server = network.serve(socket, List.of(service.build()));
  }

  void register(String version, String resourceName) {
    ManagedChannel channel = network.dial(socket.resolveSibling("kubelet.sock"), "localhost");
    try {
      ClientCalls.blockingUnaryCall(
          channel,
          Network.method(UNARY, "v1beta1.Registration/Register"),
          CallOptions.DEFAULT.withDeadlineAfter(60, SECONDS),
          new Fields.Writer()
              .string(1, version)
              .string(2, socket.getFileName().toString())
              .string(3, resourceName)
              .toBytes());
    } finally {
      channel.shutdownNow();
    }
  }

  private void unary(
      ServerServiceDefinition.Builder service,
      String name,
      Function<Fields, Fields.Writer> answer) {
    ServerCallHandler<byte[], byte[]> handler =
        ServerCalls.asyncUnaryCall(
            (request, call) -> {
              calls.add(name);
              duringCalls.run();
              call.onNext(answer.apply(new Fields(request)).toBytes());
              call.onCompleted();
            });
    service.addMethod(
        Network.method(UNARY, SERVICE + "/" + name),
        (call, headers) -> {
          authority = call.getAuthority();
          return handler.startCall(call, headers);
        });
  }

  @Override
  public void close() {
    try {
      server.shutdownNow().awaitTermination(60, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    network.close();
  }
}
