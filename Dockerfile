FROM node:26-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build

FROM node:26-bookworm-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --omit=dev --ignore-scripts

FROM node:26-bookworm-slim
ENV NODE_ENV=production HOST=0.0.0.0 PORT=4000
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/package.json /app/schema.graphql /app/LICENSE ./
COPY --from=build /app/dist dist
COPY --from=build /app/templates templates
COPY --from=build /app/services services
RUN ln -s /app/dist/cli/main.js /usr/local/bin/docket
# The image's `node` user, by number so that Kubernetes can tell it is not root.
USER 1000:1000
EXPOSE 4000
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((response) => process.exit(response.ok ? 0 : 1))"]
ENTRYPOINT ["docket"]
CMD ["start"]
