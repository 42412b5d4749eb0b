export default async function removeUser({ id }: { id: string }) {
  const response = await fetch(`${process.env.USERS_URL}/users/${encodeURIComponent(id)}`, { method: "DELETE" });
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
}
