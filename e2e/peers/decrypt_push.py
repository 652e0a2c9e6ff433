"""Decrypts a Web Push message as a browser would (RFC 8291), with http-ece."""

from base64 import b64decode

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec

from calls import serve

# The salt, the record size, the length of the sender's key, and that key as an uncompressed point.
HEADER_BYTES = 16 + 4 + 1 + 65


def decrypt(private_key: str, auth: str, body: str) -> dict[str, str]:
    """`private_key` is in hex, and the others in base64. Gives the `text`, or an `error`."""
    content = b64decode(body)
    # http-ece takes any aes128gcm content, of which Web Push allows only a part.
    if len(content) <= HEADER_BYTES or content[20] != 65:
        return {"error": "expected a header with an uncompressed key, and a record"}
    if len(content) - HEADER_BYTES > int.from_bytes(content[16:20], "big"):
        return {"error": "there is more than one record"}

    key = ec.derive_private_key(int(private_key, 16), ec.SECP256R1())
    try:
        plain = http_ece.decrypt(content, private_key=key, auth_secret=b64decode(auth))
        return {"text": plain.decode()}
    except (http_ece.ECEException, ValueError) as error:
        return {"error": repr(error)}


if __name__ == "__main__":
    serve(decrypt)
