import socket, struct, sys
import msgpack

link = socket.socket(socket.AF_UNIX)
link.connect(sys.argv[1])
stream = link.makefile("rb")
requests = 0

def send(kind, **body):
    message = msgpack.packb([kind, body])
    link.sendall(struct.pack(">BI", 0xCE, len(message)) + message)

def receive(wanted):
    while True:
        _, size = struct.unpack(">BI", stream.read(5))
        kind, body = msgpack.unpackb(stream.read(size))
        if kind == "bye":
            sys.exit(body["reason"])
        if kind == wanted:
            return body

def ask(kind, **body):
    global requests
    requests += 1
    send(kind, id=requests, **body)
    return receive("reply")

print("attached to", receive("hello")["name"])
send("attach", protocol=1, pause=True)

ask("breakpoints", breakpoints=[[1, "command Gust"]])
ask("send", command=["Gust", [2.5]])
ask("continue")
print(receive("hit")["message"])

ask("edit", edits=[{"action": "put", "entity": 257, "type": "Weather", "after": [1.5, -4.0]}])
print(ask("edit", edits=[{"action": "destroy", "entity": 257}])["error"])

world = msgpack.unpackb(b"".join(ask("save")["snapshot"]))["world"]
for column in world["components"]:
    kind = world["types"][column["type"]]
    if kind["name"] == "fountain::Weather":
        print({name: struct.unpack("<f", cells)[0] for (name, _), cells in zip(kind["fields"], column["blocks"][0])})

send("step", id=100)
while (step := receive("step"))["step"] != "system":
    pass
print("then", step["writer"][1], "ran")
