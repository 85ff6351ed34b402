"""Typed or pasted maths to terms. It is not trusted: what it reads is stored and shown in the strict grammar."""
